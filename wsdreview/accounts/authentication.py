from django.utils import timezone
from rest_framework import authentication
from rest_framework.exceptions import AuthenticationFailed

from wsdreview.accounts.models import Token, User, digest_of


class TokenAuthentication(authentication.TokenAuthentication):
    """Reads `Authorization: Token …` and looks the token up by its hash."""

    def authenticate_credentials(self, key: str) -> tuple[User, Token]:
        try:
            token = Token.objects.select_related("user").get(digest=digest_of(key), user__is_active=True)
        except Token.DoesNotExist:
            raise AuthenticationFailed("This token is wrong or revoked. Make one on your account page.") from None
        today = timezone.localdate()
        if token.last_used != today:
            Token.objects.filter(pk=token.pk).update(last_used=today)
        return token.user, token
