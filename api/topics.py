"""Where each public name stands in the reference."""

# For each page: its title, the manual's pages on the same subject, and its names in order.
TOPICS = {
    "world": (
        "Worlds, entities and components",
        "components messages order managers native prefabs",
        "World Entity Component Transform WorldTransform sibling on Phase Manager Query Subscription Spawned "
        "Destroyed prefab Recipe Loaded Unloaded Streamed Explanation Dice",
    ),
    "game": (
        "The game, scenes and time",
        "game scenes time replay",
        "run replay Game Window Quit Scenes Task sleep next_tick until receive",
    ),
    "values": ("Vectors and boxes", "values", "Vec2 Box Bounds Vec3 Quat"),
    "input": ("Input", "input", "Input Actions Mouse"),
    "widgets": (
        "Widgets",
        "ui layout",
        "Label Button Checkbox Slider TextField KeyBinder Tooltip Activated Changed Focused Panel Row Column "
        "Grid Scroll Anchor Draggable DropTarget Dropped",
    ),
    "drawing": (
        "Drawing",
        "drawing text animation particles camera rendering representations",
        "Sprite Shape Line Polygon Text RichText Particles Backdrop Color Animation Clip AnimationEnded "
        "Camera draw_as Drawing Canvas Renderer Representation",
    ),
    "shaders": (
        "Light and shaders",
        "light shaders",
        "Ambient Light Material PostEffect Flash Outline PaletteSwap Dissolve Blur Bloom CRT",
    ),
    "collision": (
        "Collision and rigid bodies",
        "collision physics",
        "Collider Body Hit Landed Crushed Touch Untouch Space RayHit GridCollider CellShape RigidBody",
    ),
    "navigation": ("Navigation", "navigation", "NavGrid NavAgent Arrived"),
    "3d": (
        "3D",
        "3d 3d-transforms 3d-animation",
        "Transform3D FlyMovement MouseLook3D "
        "Camera3D Ray Mesh Billboard Pin3D "
        "Sun PointLight AmbientLight Fog Skybox SphereTrigger "
        "BoxTrigger RayHit3D Animation3D BoneAttachment",
    ),
    "gameplay": (
        "Stock gameplay components",
        "gameplay",
        "Platformer TopDown Controls KeyMovement MouseLook Patrol Bounce Health Damage Hurt Died Lifetime "
        "DestroyOutsideCamera",
    ),
    "resources": (
        "Resources and sound",
        "resources sound",
        "Resource Image PixelImage Sheet Model Font Sound Music Audio Voice Speaker",
    ),
    "maps": ("Tiled maps", "tiled", "Level MapObject TileLayer Tile TileSprite ImageLayer"),
    "saves": (
        "Snapshots and saves",
        "saves settings save-format",
        "Snapshot Restored transient evolved moved_files save_info save_data load_data user_folder Settings",
    ),
    "learning": ("Learning", "learning", "Environment"),
    "errors": (
        "Errors",
        "components",
        "EngineError MissingComponentError DeadEntityError OrderError LimitError ResourceError MapError "
        "SaveError DivergenceError DisplayError ShaderError",
    ),
}

# Their constructors are private.
MADE_BY_THE_ENGINE = {
    *("Entity", "WorldTransform", "Query", "Subscription", "Recipe", "Explanation", "Scenes", "Task"),
    "Window",
    *("Input", "Actions", "Mouse", "Canvas", "Space", "RayHit", "Audio", "Voice"),
    *("Level", "TileLayer", "Tile", "TileSprite", "ImageLayer"),
    *("Snapshot", "Manager", "Renderer", "Representation"),
}
