"""The 3D scene: transforms, meshes, cameras, lights and animation."""
