"""The same sampler on the workers of a `dask.distributed` cluster. docs/scale.md says how to start one."""
