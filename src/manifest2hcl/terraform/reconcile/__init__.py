"""The third stage: old against new gives moved, removed and import blocks, stops, and the summary."""
