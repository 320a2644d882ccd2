from typing import Any

from django import forms

from suites.forms.fields import language_field, name_field
from tqautotest.core.forms import Form
from tqautotest.errors import InputError
from tqautotest.formats.languages import LanguagePair, language_code


class SuiteForm(Form):
    name = name_field()
    source_language = language_field(help_text="A code, such as de, ces or pt-BR.")
    target_language = language_field(
        help_text="A code too. To test a chatbot's answers, repeat the source language."
    )
    description = forms.CharField(required=False, widget=forms.Textarea({"rows": 4, "dir": "auto"}))

    def clean_source_language(self) -> str:
        return self._code("source_language")

    def clean_target_language(self) -> str:
        return self._code("target_language")

    def _code(self, field: str) -> str:
        try:
            return language_code(self.cleaned_data[field])
        except InputError as error:
            raise forms.ValidationError(str(error)) from None

    @property
    def details(self) -> dict[str, Any]:
        """As the services take them."""
        data = self.cleaned_data
        return {
            "name": data["name"],
            "languages": LanguagePair(data["source_language"], data["target_language"]),
            "description": data["description"].replace("\r\n", "\n"),
        }


class DeleteSuiteForm(Form):
    typed_name = forms.CharField(
        label="Type the suite's name to confirm", widget=forms.TextInput({"autocomplete": "off"})
    )
