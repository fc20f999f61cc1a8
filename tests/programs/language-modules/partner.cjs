module.exports = Object.keys(require('./legacy.cjs'));
return;
