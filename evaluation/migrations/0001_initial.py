import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('corpus', '0001_initial'),
        ('jobs', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Evaluation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('system', models.CharField(max_length=20)),
                ('label', models.CharField(max_length=80)),
                ('options', models.JSONField(default=dict)),
                ('protocol', models.CharField(choices=[('test', 'test split'), ('cross-validation', 'cross-validation')], max_length=20)),
                ('language', models.CharField(blank=True, max_length=12)),
                ('done', models.BooleanField(default=False)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('corpus', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='evaluations', to='corpus.corpus')),
                ('job', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='jobs.job')),
            ],
            options={
                'ordering': ['-pk'],
            },
        ),
        migrations.CreateModel(
            name='SenseHierarchy',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('ancestors', models.JSONField()),
                ('corpus', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='corpus.corpus')),
            ],
        ),
        migrations.CreateModel(
            name='SuiteScore',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('label', models.CharField(max_length=80)),
                ('suite', models.CharField(max_length=255)),
                ('result', models.JSONField()),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('corpus', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='suite_scores', to='corpus.corpus')),
            ],
            options={
                'ordering': ['-pk'],
            },
        ),
        migrations.CreateModel(
            name='Result',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('answers', models.JSONField()),
                ('sense_ids', models.JSONField(default=dict)),
                ('renderings', models.JSONField(default=dict)),
                ('occurrences', models.PositiveIntegerField(null=True)),
                ('correct', models.FloatField(default=0)),
                ('attempted', models.PositiveIntegerField(default=0)),
                ('total', models.PositiveIntegerField(default=0)),
                ('basis', models.CharField(blank=True, max_length=40)),
                ('evaluation', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='results', to='evaluation.evaluation')),
                ('word', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='corpus.word')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('evaluation', 'word'), name='one_result_a_word')],
            },
        ),
    ]
