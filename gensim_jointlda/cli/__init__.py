"""The `jointlda` command."""
