import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('corpus', '0001_initial'),
    ]

    operations = [
        migrations.AddField(
            model_name='devsplit',
            name='created',
            field=models.DateTimeField(default=django.utils.timezone.now),
        ),
        migrations.AddField(
            model_name='instance',
            name='alias',
            field=models.TextField(blank=True),
        ),
        migrations.AddIndex(
            model_name='instance',
            index=models.Index(condition=models.Q(('alias', ''), _negated=True), fields=['word'], name='aliases'),
        ),
    ]
