namespace IndexSim.Studies.Options;

/// <summary>MyRocks's variables as Percona Server reads them, where that differs from MariaDB.</summary>
internal sealed class PerconaMyRocksVocabulary : MyRocksVocabulary
{
    protected override bool IsPercona => true;
}
