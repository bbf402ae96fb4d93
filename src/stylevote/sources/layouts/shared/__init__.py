"""The steps that every layout shares: `extract` takes the numbers out of each batch, and `combine` joins them."""
