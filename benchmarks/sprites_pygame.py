"""The sprite workload in pygame-ce, in its usual way and through its SDL renderer."""

from pathlib import Path

import pygame
from pygame._sdl2 import video

from benchmarks.sprites import COUNT, HEIGHT, SIZE, WIDTH, Entry, NoRenderer, starts


class Ball(pygame.sprite.Sprite):
    def __init__(self, image: pygame.Surface, x: float, y: float, dx: float, dy: float) -> None:
        super().__init__()
        self.image = image
        self.rect = pygame.FRect(x - 8, y - 8, 16, 16)
        self.dx, self.dy = dx, dy

    def update(self) -> None:
        rect = self.rect
        rect.move_ip(self.dx, self.dy)
        if rect.x >= WIDTH - 8:
            rect.x -= WIDTH
        if rect.y >= HEIGHT - 8:
            rect.y -= HEIGHT


class Group:
    def __init__(self, entry: Entry, file: Path) -> None:
        pygame.display.init()
        self.screen = pygame.display.set_mode(SIZE)
        image = pygame.image.load(file).convert_alpha()
        self.group = pygame.sprite.Group(Ball(image, *start) for start in starts(COUNT))

    def move_and_submit(self) -> None:
        self.group.update()
        self.screen.fill("black")
        self.group.draw(self.screen)

    def present(self) -> None:
        """Nothing, as pyengine in software has no window to copy to either."""

    def positions(self) -> list[tuple[float, float]]:
        return [ball.rect.center for ball in self.group]

    def pixels(self) -> bytes:
        return pygame.image.tobytes(self.screen, "RGB")


class Textures:
    """One fused loop, with no sprite objects."""

    def __init__(self, entry: Entry, file: Path) -> None:
        try:
            pygame.display.init()
            self.window = pygame.Window(size=SIZE)
            self.renderer = video.Renderer(self.window, accelerated=entry.driver == "opengl")
        except (pygame.error, RuntimeError) as error:
            raise NoRenderer(str(error)) from None
        self.texture = video.Texture.from_surface(self.renderer, pygame.image.load(file))
        self.balls = [(pygame.FRect(x - 8, y - 8, 16, 16), dx, dy) for x, y, dx, dy in starts(entry.count)]
        self.spins = [entry.spin(dx) for _, dx, _ in self.balls] * entry.turns
        self.frames = 0

    def move_and_submit(self) -> None:
        self.renderer.draw_color = "black"
        self.renderer.clear()
        draw, right, bottom = self.texture.draw, WIDTH - 8, HEIGHT - 8
        self.frames = frames = self.frames + 1
        for (rect, dx, dy), spin in zip(self.balls, self.spins, strict=False):
            rect.move_ip(dx, dy)
            if rect.x >= right:
                rect.x -= WIDTH
            if rect.y >= bottom:
                rect.y -= HEIGHT
            draw(None, rect, spin * frames)
        for rect, dx, dy in () if self.spins else self.balls:
            rect.move_ip(dx, dy)
            if rect.x >= right:
                rect.x -= WIDTH
            if rect.y >= bottom:
                rect.y -= HEIGHT
            draw(None, rect)

    def present(self) -> None:
        self.renderer.present()

    def positions(self) -> list[tuple[float, float]]:
        return [rect.center for rect, _, _ in self.balls]

    def pixels(self) -> bytes:
        return pygame.image.tobytes(self.renderer.to_surface(), "RGB")
