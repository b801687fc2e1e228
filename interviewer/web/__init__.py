"""The respondent's page, in Streamlit."""
