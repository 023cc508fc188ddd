namespace IndexSim.Models.InnoDb;

/// <summary>
/// How much of its uncompressed leaves an index leaves empty. It grows while compressions often fail, which wastes
/// processor time, and shrinks again when they do not.
/// </summary>
internal sealed class CompressionPadding(InnoDbSettings settings, int pageSize)
{
    // InnoDB's ZIP_PAD_ROUND_LEN, ZIP_PAD_INCR and ZIP_PAD_SUCCESSFUL_ROUND_LIMIT.
    private const int Round = 128;
    private const int Step = 128;
    private const int GoodRoundsPerStep = 5;

    private int _compressions;
    private int _failures;
    private int _goodRounds;

    public int Bytes { get; private set; }

    public void Count(bool fits)
    {
        _compressions++;
        _failures += fits ? 0 : 1;
        if (_compressions == Round && settings.CompressionFailureShare > 0)
        {
            EndRound();
        }
    }

    private void EndRound()
    {
        // The server compares whole percents.
        double failed = Math.Floor(100.0 * _failures / Round) / 100;
        _compressions = 0;
        _failures = 0;
        if (failed > settings.CompressionFailureShare)
        {
            _goodRounds = 0;
            Bytes += Bytes + Step < settings.CompressionPadShare * pageSize ? Step : 0;
            return;
        }

        _goodRounds++;
        if (_goodRounds >= GoodRoundsPerStep && Bytes > 0)
        {
            _goodRounds = 0;
            Bytes -= Step;
        }
    }
}
