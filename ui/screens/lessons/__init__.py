"""The Lessons page, a lesson's card on a model page, and the browser's memory of the course."""
