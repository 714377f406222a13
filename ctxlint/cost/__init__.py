"""The cost model: its laws, each model's weights and prices, and estimates from source."""
