namespace IndexSim.Models.Postgres.Logging;

/// <summary>What the pages of a heap or an index hold, for their images in the log.</summary>
internal interface IPageContents
{
    /// <summary>A page's bytes without its free space, which an image leaves out.</summary>
    int UsedBytes(int page);

    double CompressedBytes(int page, Compressor codec);
}
