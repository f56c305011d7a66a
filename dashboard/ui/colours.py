"""The tones of style.css, for charts. They differ in lightness too, and every chart has a legend and tooltips."""

TEAL, BLUE, AMBER, RED = "#14a89a", "#3b6fd4", "#e0920b", "#c9363c"
