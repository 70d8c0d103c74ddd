"""The sample tables; installed as `nbexplorer.sample_datasets`."""
