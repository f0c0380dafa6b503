"""What stands around the canvas. Each panel redraws itself from the desk's signals."""
