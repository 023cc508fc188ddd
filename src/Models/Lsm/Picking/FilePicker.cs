namespace IndexSim.Models.Lsm.Picking;

/// <summary>Ranks the files of one level of a leveled LSM. The lowest rank that is free is compacted next.</summary>
public abstract class FilePicker
{
    /// <summary>
    /// A file is ranked when it enters the level, and again whenever the files under it change. Of two equal ranks, the
    /// file with the lower keys goes first.
    /// </summary>
    public abstract double Rank(FileCandidate file);

    /// <summary>A file has been taken, with the rank that it had.</summary>
    public virtual void Picked(FileCandidate file, double rank) { }
}
