"""Read, test and draw the results of coevo parameter sweeps."""
