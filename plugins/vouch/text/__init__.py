"""The structure of stored text: blocks, sentences and passages, all as spans."""
