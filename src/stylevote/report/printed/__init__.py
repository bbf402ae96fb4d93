"""What `rank` and `effects` print. Each makes a `Document`, which can be written in any format."""
