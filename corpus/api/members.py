from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.access import get_corpus
from corpus.models import Invitation, Role
from corpus.services import members as service
from wsdreview.accounts.access import user_of
from wsdreview.accounts.models import User
from wsdreview.accounts.services.links import revoke
from wsdreview.rest import paged, read

TAGS = ["members"]


class RoleField(serializers.ChoiceField):
    def __init__(self) -> None:
        super().__init__(list(service.ROLES))

    def to_internal_value(self, data: Any) -> Any:
        if data == "":
            self.fail("invalid_choice", input=data)
        return service.ROLES[super().to_internal_value(data)]

    def to_representation(self, value: Any) -> str:
        return Role(value).name.lower()


class MemberSerializer(serializers.Serializer[Any]):
    username = serializers.CharField(source="user.username", read_only=True)
    active = serializers.BooleanField(source="user.is_active", read_only=True)
    role = RoleField()


class InvitationSerializer(serializers.ModelSerializer[Invitation]):
    role = RoleField()

    class Meta:
        model = Invitation
        fields = ["id", "role", "note", "expires"]
        read_only_fields = ["expires"]


class NewInvitationSerializer(InvitationSerializer):
    url = serializers.SerializerMethodField(help_text="Pass this on. It works once, and is not shown again.")

    class Meta(InvitationSerializer.Meta):
        fields = [*InvitationSerializer.Meta.fields, "url"]

    def get_url(self, invitation: Invitation) -> str:
        return invitation.url(self.context["request"])


@extend_schema(
    operation_id="members_list", summary="List the members", tags=TAGS, responses=MemberSerializer(many=True)
)
@api_view(["GET"])
def members(request: Request, name: str) -> Response:
    """The members of a corpus. For managers."""
    return paged(request, service.members_of(get_corpus(request, name, Role.MANAGER)), MemberSerializer)


@extend_schema(
    methods=["PUT"],
    operation_id="members_update",
    summary="Add a member or change their role",
    tags=TAGS,
    request=MemberSerializer,
    responses=MemberSerializer,
)
@extend_schema(
    methods=["DELETE"], operation_id="members_destroy", summary="Remove a member", tags=TAGS, responses={204: None}
)
@api_view(["PUT", "DELETE"])
def member(request: Request, name: str, username: str) -> Response:
    """PUT adds a user to the corpus or changes their role. DELETE removes them and keeps their verdicts."""
    corpus, user = get_corpus(request, name, Role.MANAGER), User.named(username)
    if user is None:
        raise NotFound(f"There is no user called “{username}”.")
    if request.method == "DELETE":
        get_object_or_404(corpus.memberships, user=user)
        service.remove_member(corpus=corpus, user=user, actor=user_of(request))
        return Response(status=204)
    body = read(MemberSerializer, request)
    membership = service.set_role(corpus=corpus, user=user, actor=user_of(request), **body)
    return Response(MemberSerializer(membership).data)


@extend_schema(
    methods=["GET"],
    operation_id="invitations_list",
    summary="List unused invitations",
    tags=TAGS,
    responses=InvitationSerializer(many=True),
)
@extend_schema(
    methods=["POST"],
    operation_id="invitations_create",
    summary="Make an invitation link",
    tags=TAGS,
    request=InvitationSerializer,
    responses={201: NewInvitationSerializer},
)
@api_view(["GET", "POST"])
def invitations(request: Request, name: str) -> Response:
    """Unused links that give a role in the corpus. For managers."""
    corpus = get_corpus(request, name, Role.MANAGER)
    if request.method == "GET":
        return paged(request, service.open_invitations(corpus), InvitationSerializer)
    body = read(InvitationSerializer, request)
    made = service.invite(corpus=corpus, issuer=user_of(request), **body)
    return Response(NewInvitationSerializer(made, context={"request": request}).data, status=201)


@extend_schema(operation_id="invitations_destroy", summary="Withdraw an invitation", tags=TAGS, responses={204: None})
@api_view(["DELETE"])
def invitation(request: Request, name: str, invitation_id: int) -> Response:
    """Withdraw an unused link."""
    revoke(link=get_object_or_404(get_corpus(request, name, Role.MANAGER).invitations, pk=invitation_id))
    return Response(status=204)


urlpatterns = [
    path("corpora/<str:name>/members/", members, name="members"),
    path("corpora/<str:name>/members/<str:username>/", member, name="member"),
    path("corpora/<str:name>/invitations/", invitations, name="invitations"),
    path("corpora/<str:name>/invitations/<int:invitation_id>/", invitation, name="invitation"),
]
