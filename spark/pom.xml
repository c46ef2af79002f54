<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.lockstep</groupId>
    <artifactId>lockstep</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>lockstep-spark</artifactId>
  <description>The engine that runs on Apache Spark</description>

  <dependencies>
    <dependency>
      <groupId>dev.lockstep</groupId>
      <artifactId>lockstep-cluster</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.lockstep</groupId>
      <artifactId>lockstep-io</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <version>${spark.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.lockstep</groupId>
      <artifactId>lockstep-core</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>lockstep-spark</finalName>
    <plugins>
      <!-- A Spark home, for the launcher and for executors that a test starts. -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>default</id>
            <phase>process-classes</phase>
            <configuration>
              <includeScope>provided</includeScope>
              <outputDirectory>${project.build.directory}/home/jars</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <argLine>--add-modules jdk.incubator.vector -Xmx2g @../scripts/spark.options -Dlog4j2.configurationFile=../scripts/spark-logging.properties</argLine>
          <!-- A JVM has one Spark context. -->
          <reuseForks>false</reuseForks>
          <forkedProcessTimeoutInSeconds>600</forkedProcessTimeoutInSeconds>
          <environmentVariables>
            <!-- For the executors too. They are not up long enough to gain from more. -->
            <JAVA_TOOL_OPTIONS>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</JAVA_TOOL_OPTIONS>
            <SPARK_HOME>${project.build.directory}/home</SPARK_HOME>
            <SPARK_SCALA_VERSION>2.13</SPARK_SCALA_VERSION>
            <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
            <SPARK_LOCAL_HOSTNAME>127.0.0.1</SPARK_LOCAL_HOSTNAME>
          </environmentVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
