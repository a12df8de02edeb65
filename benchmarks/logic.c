/* One tick of the logic workload, over four columns of `count` numbers each. */
void tick(double *columns, int count, double gravity, double floor, double dt) {
    double *restrict x = columns, *restrict y = x + count, *restrict dx = y + count, *restrict dy = dx + count;
    for (int i = 0; i < count; i++) {
        double speed = dy[i] + gravity * dt, height = y[i] + speed * dt;
        x[i] += dx[i] * dt;
        y[i] = height > floor ? floor : height;
        dy[i] = height > floor ? -speed : speed;
    }
}
