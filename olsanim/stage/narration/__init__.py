"""Speaking a lesson's captions, and keeping its picture in time with the voice."""
