"""The names that site.py still imports."""

from olsanim.course.config import CourseConfig as Syllabus
from olsanim.course.config import Entry
from olsanim.course.config import read_course as read_syllabus

__all__ = ["Entry", "Syllabus", "read_syllabus"]
