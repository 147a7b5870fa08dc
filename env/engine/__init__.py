"""The rules and the observation, as Numba functions over records. Internal: use `shuangsheng.env`."""
