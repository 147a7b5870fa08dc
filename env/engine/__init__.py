"""The rules, as Numba functions over records. Internal: use `shuangsheng.env`."""
