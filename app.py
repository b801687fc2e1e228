"""The intake form, for `streamlit run app.py`. The INTERVIEWER_* variables set it up."""

from interviewer.web.page import show

show()
