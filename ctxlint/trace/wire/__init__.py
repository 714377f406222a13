"""Provider requests and responses as sent, for the formats that record them."""
