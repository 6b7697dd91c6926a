"""The one sampler behind every model, on flat arrays. docs/architecture.md follows the data through it."""
