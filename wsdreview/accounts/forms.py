from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, UsernameField

from wsdreview.accounts.models import User


def _password(label: str, autocomplete: str, help_text: str = "") -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(label=label, strip=False, max_length=1000, widget=widget, help_text=help_text)


class SignInForm(AuthenticationForm):
    error_messages = {**AuthenticationForm.error_messages, "invalid_login": "The username or the password is wrong."}

    def clean_username(self) -> str:
        typed = self.cleaned_data["username"]
        user = User.named(typed)
        return user.username if user else typed


class NewPasswordForm(forms.Form):
    password = _password("New password", "new-password", "At least 8 characters, and not a common password.")
    again = _password("Repeat the password", "new-password")

    def clean_again(self) -> str:
        if self.cleaned_data["again"] != self.data.get("password"):
            raise forms.ValidationError("The two passwords differ.")
        return self.cleaned_data["again"]


class SignUpForm(NewPasswordForm):
    username = UsernameField(
        max_length=150,
        help_text="Colleagues see it beside your verdicts. No spaces.",
        widget=forms.TextInput({"autofocus": True}),
    )
    field_order = ["username"]


class ChangePasswordForm(NewPasswordForm):
    current = _password("Current password", "current-password")
    field_order = ["current"]

    def __init__(self, user: User, *args: Any) -> None:
        super().__init__(*args)
        self.user = user

    def clean_current(self) -> str:
        if not self.user.check_password(self.cleaned_data["current"]):
            raise forms.ValidationError("This is not your current password.")
        return self.cleaned_data["current"]


class TokenForm(forms.Form):
    name = forms.CharField(label="What will use it?", max_length=80)


class InviteForm(forms.Form):
    note = forms.CharField(label="Who is it for?", max_length=80, required=False)


class SiteInviteForm(InviteForm):
    admin = forms.BooleanField(label="Make them an admin", required=False)
