"""The author's tools: refreshing notebooks, and deriving exercises and hand-outs."""
