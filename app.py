"""`python app.py` runs the dashboard; a WSGI server takes `app:server`."""

if __name__ == "__main__":
    from regression_pca.cli import main

    main()
else:
    from regression_pca.dashboard.app import create_app

    app = create_app()
    server = app.server
