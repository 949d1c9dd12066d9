// What is drawn over the dots: the papers that matter now, and the selected region.

export function drawLit(context, left, top, radius, colour, theme) {
  context.beginPath();
  context.arc(left, top, radius, 0, 2 * Math.PI);
  context.lineWidth = 4;
  context.strokeStyle = theme.background;
  context.stroke();
  context.fillStyle = colour ?? theme.quietInk;
  context.fill();
  context.lineWidth = 1.25;
  context.strokeStyle = theme.ink;
  context.stroke();
}

export function drawRing(context, left, top, radius, colour) {
  context.beginPath();
  context.arc(left, top, radius, 0, 2 * Math.PI);
  context.lineWidth = 2;
  context.strokeStyle = colour;
  context.stroke();
}

export function drawRegion(context, corners, view, theme) {
  context.save();
  context.beginPath();
  for (const [x, y] of corners) context.lineTo(view.left(x), view.top(y));
  context.closePath();
  context.lineWidth = 1.5;
  context.strokeStyle = context.fillStyle = theme.accent;
  context.setLineDash([5, 4]);
  context.stroke();
  context.globalAlpha = 0.06;
  context.fill("evenodd");
  context.restore();
}
