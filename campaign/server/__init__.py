"""HTTP and the websocket, on Starlette and uvicorn."""
