"""The network that gives function tags to the nodes of given trees."""
