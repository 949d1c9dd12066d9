"""`related --file`: what a reader of these papers should read next."""
