exports.half = (value) => value / 2;
exports.settings = [this === exports, require('./settings.json'), require('./partner.cjs')];
try {
  require('./absent.cjs');
} catch (error) {
  exports.settings.push(error.code);
}
