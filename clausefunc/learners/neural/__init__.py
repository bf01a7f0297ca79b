"""The networks. Only `settings` and `runtime` can be imported without PyTorch."""
