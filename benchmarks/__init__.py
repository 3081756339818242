"""Speed and memory against peers, as ratios measured side by side in one run."""
