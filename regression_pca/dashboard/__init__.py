"""The Dash app: its layout, thin callbacks, the upload and export routes, and the store of uploaded files."""
