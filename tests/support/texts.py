"""Fictional, model-written pages."""

LIGHTHOUSE = """# The Corran Light

The Corran Light stands on a granite reef at the mouth of Hethe Sound. The Corran Light was first lit in 1874.

The tower of the Corran Light is 38 metres tall. Its beam can be seen from 22 nautical miles away on a clear night.

A supply boat calls every second week, weather allowing. The lamp has run without a resident keeper since 1989."""

BREAD = """# Keeping a sourdough starter

A sourdough starter is a culture of wild yeast and bacteria living in flour and water. It doubles in about six hours.

Feed the starter with equal weights of flour and water once a day. Never seal the jar tightly, as gas builds up inside.

A starter kept in the refrigerator needs feeding only once a week. A grey liquid on top means that it is hungry."""

ORCHARD = """# Pruning apple trees

Apple trees are pruned in late winter, while they are dormant. Growers first remove dead and crossing branches.

A mature tree should lose no more than a quarter of its canopy in one year. Harder cuts bring a thicket of shoots.

Most apples grow on short spurs of older wood, so a careful pruner leaves those in place and thins them only slowly."""

CANAL = """# Locks of the Wendle canal

The Wendle canal climbs 61 metres through nineteen locks. Each chamber takes about eight minutes to fill.

Water for the summit comes from two reservoirs on the moor. In dry summers, boats are asked to share the locks.

The oak gates last about twenty-five years, and the workshop at Tarn Foot builds two new pairs every winter."""
