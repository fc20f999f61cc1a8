exports.half = (value) => value / 2;
exports.settings = [this === exports, require('./settings.json'), require('./partner.cjs')];
exports.settings.push({ ...require('./required.js') });
try {
  require('./absent.cjs');
} catch (error) {
  exports.settings.push(error.code);
}
