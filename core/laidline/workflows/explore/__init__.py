"""Look at a whole collection: groups, maps, heatmaps, comparisons and scores."""
