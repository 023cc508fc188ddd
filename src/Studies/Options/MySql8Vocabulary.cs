namespace IndexSim.Studies.Options;

/// <summary>InnoDB's variables as MySQL 8.0 reads them, where that differs from MariaDB.</summary>
internal sealed class MySql8Vocabulary : InnoDbVocabulary
{
    protected override bool IsMySql => true;
}
