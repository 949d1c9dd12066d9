"""The whole field at a glance: named topics, and a map."""
