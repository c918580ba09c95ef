"""Networks, and the methods that train them."""
