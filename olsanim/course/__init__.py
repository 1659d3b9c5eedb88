"""Many lessons from one TOML file, and a web page of them."""
