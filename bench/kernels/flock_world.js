// A flock of birds in a game loop, with a grid of buckets to find neighbours. The world is the module's state.
const config = { width: 800, height: 600, sight: 50, personalSpace: 14, maxSpeed: 4 };
const COLUMNS = config.width / config.sight;
const ROWS = config.height / config.sight;

var birds = [];
var buckets = [];
var seed = 1;

function random() {
  seed = (seed * 9301 + 49297) % 233280;
  return seed / 233280;
}

function Bird(id) {
  this.id = id;
  this.position = { x: random() * config.width, y: random() * config.height };
  this.velocity = { x: random() * 4 - 2, y: random() * 4 - 2 };
}

Bird.prototype.distanceTo = function (other) {
  var dx = this.position.x - other.position.x, dy = this.position.y - other.position.y;
  return Math.sqrt(dx * dx + dy * dy);
};

Bird.prototype.neighbours = function () {
  var self = this, found = [];
  var column = Math.floor(this.position.x / config.sight), row = Math.floor(this.position.y / config.sight);
  for (var r = Math.max(row - 1, 0); r <= Math.min(row + 1, ROWS - 1); r++) {
    for (var c = Math.max(column - 1, 0); c <= Math.min(column + 1, COLUMNS - 1); c++) {
      buckets[r * COLUMNS + c].forEach(function (other) {
        if (other !== self && self.distanceTo(other) < config.sight) found.push(other);
      });
    }
  }
  return found;
};

function average(list, pick) {
  return list.reduce(function (sum, item) { return sum + pick(item); }, 0) / list.length;
}

Bird.prototype.steer = function () {
  var near = this.neighbours();
  if (near.length === 0) return;
  this.velocity.x += (average(near, (b) => b.position.x) - this.position.x) * 0.002;
  this.velocity.y += (average(near, (b) => b.position.y) - this.position.y) * 0.002;
  this.velocity.x += (average(near, (b) => b.velocity.x) - this.velocity.x) * 0.05;
  this.velocity.y += (average(near, (b) => b.velocity.y) - this.velocity.y) * 0.05;
  for (const other of near.filter((b) => this.distanceTo(b) < config.personalSpace)) {
    this.velocity.x += (this.position.x - other.position.x) * 0.05;
    this.velocity.y += (this.position.y - other.position.y) * 0.05;
  }
};

Bird.prototype.move = function () {
  var speed = Math.sqrt(this.velocity.x ** 2 + this.velocity.y ** 2);
  if (speed > config.maxSpeed) {
    this.velocity = { x: (this.velocity.x / speed) * config.maxSpeed, y: (this.velocity.y / speed) * config.maxSpeed };
  }
  this.position.x = (this.position.x + this.velocity.x + config.width) % config.width;
  this.position.y = (this.position.y + this.velocity.y + config.height) % config.height;
};

function tick() {
  buckets = [];
  for (var i = 0; i < COLUMNS * ROWS; i++) buckets.push([]);
  birds.forEach(function (bird) {
    var cell = Math.floor(bird.position.y / config.sight) * COLUMNS + Math.floor(bird.position.x / config.sight);
    buckets[cell].push(bird);
  });
  birds.forEach((bird) => bird.steer());
  birds.forEach((bird) => bird.move());
}

export function run(n) {
  seed = 1;
  birds = [];
  for (var id = 0; id < 400; id++) birds.push(new Bird(id));
  for (var frame = 0; frame < n; frame++) tick();
  return birds.reduce((sum, bird) => sum + Math.round(bird.position.x) * (bird.id + 1) + Math.round(bird.position.y), 0);
}
